// What a fragment of an opaque surface gives. The plain view takes only its colour, and a shadow map its distance.
layout(location = 0) out vec4 o_color;
layout(location = 1) out uint o_distance;
layout(location = 2) out uint o_normal;
uniform float u_depth_range;  // of the sun's view; 0 for the camera's

void put(vec4 color, vec3 normal, uint material) {
  o_color = color;
  o_distance = floatBitsToUint(u_depth_range > 0.0 ? u_depth_range * gl_FragCoord.z : 1.0 / gl_FragCoord.w);
  o_normal = pack_normal(normal, material);
}

// Towards the eye, of a flat face on which this point in view space lies.
vec3 face_normal(vec3 point) { return normalize(cross(normalize(dFdx(point)), normalize(dFdy(point)))); }
