#include "sim/io/scene_request.hpp"

#include "sim/io/checkpoint.hpp"

namespace spillway {

Scene requested_scene(const SceneRequest& request, const std::function<Scene(Scene)>& adapt) {
  const auto& [name, text, changes, particles, spacing, checkpoint, processes] = request;
  Scene scene =
      text ? parse_changed_scene(*text, name, changes) : load_changed_scene(name, changes);
  scene.processes = processes;
  if (checkpoint) scene = with_physics_of_checkpoint(std::move(scene), *checkpoint);
  if (adapt) scene = adapt(std::move(scene));
  if (checkpoint && !particles) scene.spacing = spacing_of_checkpoint(*checkpoint);
  if (spacing) scene.spacing = *spacing;
  if (particles)
    scene.spacing = spacing_for(scene, parse_shared_particle_count(*particles, processes));
  return checkpoint ? with_sites_of_checkpoint(scene, *checkpoint) : scene;
}

}  // namespace spillway
