#version 330 core
// A particle is one point, sized to its sphere on screen.

layout(location = 0) in vec4 particle;  // position; w: the value that gives its colour

uniform mat4 view_projection;
uniform float pixels_at_unit_distance;  // the sphere's diameter
uniform vec3 palette[16];
uniform int palette_size;
uniform bool categories;  // the value is a whole number that picks a colour, round and round
uniform vec2 range;       // otherwise, the values at the palette's two ends

flat out vec3 colour;
flat out float diameter;

vec3 colour_of(float value) {
  if (categories) return palette[int(value) % palette_size];
  if (value < -1e30) return vec3(0.35);  // no value
  float along = clamp((value - range.x) / (range.y - range.x), 0.0, 1.0) * float(palette_size - 1);
  int stop = min(int(along), palette_size - 2);
  return mix(palette[stop], palette[stop + 1], along - float(stop));
}

void main() {
  gl_Position = view_projection * vec4(particle.xyz, 1.0);
  if (particle.x > 1e11) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);  // removed
  diameter = max(pixels_at_unit_distance / gl_Position.w, 1.0);
  gl_PointSize = diameter;
  colour = colour_of(particle.w);
}
