flat in uvec4 v_mark;
out uvec4 o_mark;

void main() { o_mark = v_mark; }
