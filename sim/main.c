#include "cli/command.h"
#include "cli/console.h"

int main(int argc, char **argv) {
    console_start();
    return console_finish(command_line_run(argc, argv));
}
