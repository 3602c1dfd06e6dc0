// Scales the supersampled picture down, and darkens what nearer things crowd in on.
in vec2 v_at;
uniform sampler2D u_color;
uniform sampler2D u_depth;
uniform float u_reach;  // of the occlusion, in view space
out vec4 o_color;

float distance_at(vec2 at) { return u_projection[3][2] / (2.0 * texture(u_depth, at).r - 1.0 + u_projection[2][2]); }

void main() {
  const int kPairs = 8;
  float here = distance_at(v_at);
  float pixels = clamp(u_reach / (u_pixel * here), 3.0, 90.0);
  float reach = pixels * u_pixel * here;
  float turn = 6.2832 * fract(52.983 * fract(dot(gl_FragCoord.xy, vec2(0.06711, 0.00584))));
  float occlusion = 0.0;
  for (int k = 0; k < kPairs; ++k) {
    float share = (float(k) + 0.7) / float(kPairs);
    float angle = turn + 2.39996 * float(k);
    vec2 offset = share * pixels * vec2(cos(angle), sin(angle)) / vec2(textureSize(u_depth, 0));
    // Opposite samples cancel on a plane, however it slopes.
    vec2 nearer = (here - vec2(distance_at(v_at + offset), distance_at(v_at - offset))) / reach;
    nearer = clamp(nearer, -2.0, 2.0) * step(nearer, vec2(12.0));
    occlusion += smoothstep(0.03, 1.0, nearer.x + nearer.y);
  }
  float light = texture(u_depth, v_at).r < 1.0 ? 1.0 - 0.5 * occlusion / float(kPairs) : 1.0;
  o_color = vec4(texture(u_color, v_at).rgb * light, 1.0);
}
