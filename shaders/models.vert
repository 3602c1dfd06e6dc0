// One vertex of a glTF model. With SKINNED, it is a figure whose bones are blended from up to four poses.
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec2 a_uv;
layout(location = 3) in vec4 a_color;
out vec3 v_seen;
out vec3 v_normal;
out vec2 v_uv;
out vec4 v_color;
flat out vec4 v_tint;

#ifdef SKINNED
layout(location = 4) in uvec4 a_bones;
layout(location = 5) in vec4 a_weights;
layout(location = 6) in vec4 a_place;  // and facing
layout(location = 7) in vec4 a_shirt;  // and size
layout(location = 8) in vec4 a_rows;
layout(location = 9) in vec4 a_shares;
uniform sampler2D u_poses;  // three texels for each bone, and a row for each pose
uniform float u_tint;

mat3x4 bone_of(uint bone, float row) {
  vec2 texel = 1.0 / vec2(textureSize(u_poses, 0));
  vec2 at = vec2(3.0 * float(bone) + 0.5, row);
  return mat3x4(textureLod(u_poses, at * texel, 0.0), textureLod(u_poses, (at + vec2(1, 0)) * texel, 0.0),
                textureLod(u_poses, (at + vec2(2, 0)) * texel, 0.0));
}
#else
uniform mat4 u_model;
#endif

void main() {
#ifdef SKINNED
  mat3x4 skin = mat3x4(0.0);
  for (int pose = 0; pose < 4; ++pose) {
    for (int bone = 0; bone < 4 && a_shares[pose] > 0.0; ++bone) {
      if (a_weights[bone] > 0.0) skin += a_shares[pose] * a_weights[bone] * bone_of(a_bones[bone], a_rows[pose]);
    }
  }
  mat3 turn = mat3(cos(a_place.w), sin(a_place.w), 0, -sin(a_place.w), cos(a_place.w), 0, 0, 0, 1);
  v_seen = to_view(a_place.xyz + turn * (vec4(a_position, 1.0) * skin) * a_shirt.w);
  v_normal = turn_to_view(turn * (vec4(a_normal, 0.0) * skin));
  v_tint = vec4(linear(a_shirt.rgb), u_tint);
#else
  v_seen = to_view((u_model * vec4(a_position, 1.0)).xyz);
  v_normal = turn_to_view(mat3(u_model) * a_normal);
  v_tint = vec4(0);
#endif
  v_uv = a_uv;
  v_color = a_color;
  gl_Position = u_projection * vec4(v_seen, 1.0);
}
