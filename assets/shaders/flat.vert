#version 330 core
// The tank and the obstacles, whose colours are worked out beforehand.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 vertex_colour;

uniform mat4 view_projection;

out vec3 colour;

void main() {
  gl_Position = view_projection * vec4(position, 1.0);
  colour = vertex_colour;
}
