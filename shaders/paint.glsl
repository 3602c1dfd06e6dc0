// The colour of a particle. Put before every shader, after common.glsl.
uniform sampler2D u_palette;  // one texel a crowd; alpha 0 hides it
uniform sampler2D u_ramp;
uniform float u_scale_top;    // 0 for no scale
uniform float u_scale_low;
uniform bool u_flat_world;

const uint kDead = 1u << 12;
const uint kFleeing = 1u << 13;

float share_of_scale(float value) { return (value - u_scale_low) / (u_scale_top - u_scale_low); }
vec3 scale_color(float value) { return textureLod(u_ramp, vec2(share_of_scale(value), 0.5), 0.0).rgb; }
vec4 crowd_color(uint tag) { return texelFetch(u_palette, ivec2(tag & 0xFFFu, 0), 0); }

vec4 particle_color(uint tag, float value) {
  vec4 crowd = crowd_color(tag);
  bool by_state = u_scale_low < 0.0;
  if ((tag & kDead) != 0u && !by_state) return vec4(mix(crowd.rgb, vec3(0.1), 0.55), crowd.a);
  if (u_scale_top != 0.0 && !isnan(value)) return vec4(scale_color(value), crowd.a);
  return vec4(mix(crowd.rgb, vec3(1.0), (tag & kFleeing) != 0u ? 0.5 : 0.0), crowd.a);
}
