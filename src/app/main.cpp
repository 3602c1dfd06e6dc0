#include "app/program.hpp"

int main(int count, char** arguments) { return throng::run_command_line(count, arguments); }
