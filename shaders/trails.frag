// In the lit view, trails go over the finished picture, and so test their own depth.
in vec4 v_color;
in float v_distance;
uniform usampler2D u_distances;
uniform float u_samples;  // to a pixel, along each axis
out vec4 o_color;

void main() {
  if (u_lit && v_distance * (1.0 - 4.0 * u_pixel) > uintBitsToFloat(texelFetch(u_distances, ivec2(gl_FragCoord.xy * u_samples), 0).r)) discard;
  o_color = v_color;
}
