#version 330 core
// Shades a square point as a sphere.

flat in vec3 colour;
flat in float diameter;
out vec4 pixel;

void main() {
  vec2 disc = vec2(2.0, -2.0) * (gl_PointCoord - 0.5);
  float rim = dot(disc, disc);
  if (rim > 1.0 && diameter > 2.0) discard;

  vec3 normal = vec3(disc, sqrt(max(1.0 - rim, 0.0)));
  float lit = max(dot(normal, normalize(vec3(-0.35, 0.55, 0.75))), 0.0);
  vec3 shaded = colour * (0.45 + 0.65 * lit) + 0.25 * pow(lit, 40.0);
  // On spheres of a few pixels, full shading only makes moire patterns.
  pixel = vec4(mix(colour * 0.9, shaded, clamp(diameter / 8.0, 0.3, 1.0)), 1.0);
}
