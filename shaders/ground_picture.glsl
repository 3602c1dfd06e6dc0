// The plan or the aerial picture that the ground carries.
uniform sampler2D u_ground_picture;
uniform vec4 u_ground_box;  // corner and size; no size for no picture

// `along` and `across` are the steps on the ground from one pixel to the next.
vec4 ground_picture(vec2 point, vec2 along, vec2 across) {
  if (u_ground_box.z <= 0.0) return vec4(0);
  vec2 at = (point - u_ground_box.xy) / u_ground_box.zw;
  vec4 color = textureGrad(u_ground_picture, vec2(at.x, 1.0 - at.y), along / u_ground_box.zw, across / u_ground_box.zw);
  return at == clamp(at, 0.0, 1.0) ? color : vec4(0);
}
