// Casts a solid onto the floor.

layout(location = 0) in vec3 vertex_position;

uniform mat4 place;
uniform vec4 plate;

void main() {
  vec3 p = vec3(place * vec4(vertex_position, 1.0));
  vec2 on_floor = p.xy - sun.xy * (p.z - tank_min.z) / sun.z;
  gl_Position = vec4(2.0 * (on_floor - plate.xy) / plate.zw - 1.0, 0.0, 1.0);
}
