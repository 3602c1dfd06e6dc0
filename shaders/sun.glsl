// The sun's view. Its cascades lie side by side in one shadow map, the finest first.
uniform mat4 u_to_sun;       // from view space; it keeps lengths
uniform vec4 u_cascades[4];  // each one's corner, and the size of a texel
uniform int u_cascade_count;
uniform int u_cascade_size;  // texels

ivec2 corner_of_cascade(int cascade) { return u_cascade_size * ivec2(cascade & 1, cascade >> 1); }
vec2 in_cascade(vec3 point, int cascade) { return (point.xy - u_cascades[cascade].xy) / u_cascades[cascade].z; }
