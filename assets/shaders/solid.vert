// The floor, the obstacles and the tank's edges.

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;

uniform mat4 place;

out vec3 position;
out vec3 normal;

void main() {
  position = vec3(place * vec4(vertex_position, 1.0));
  normal = mat3(place) * vertex_normal;
  gl_Position = projection * view * vec4(position, 1.0);
}
