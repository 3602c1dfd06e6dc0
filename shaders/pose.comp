// Makes the parts of each near figure.
layout(local_size_x = 64) in;
#include "cast.glsl"

void main() {
  if (own_item() >= lengths[kPosed + 3]) return;
  take(items[own_item()].x);
  draw_figure();
}
