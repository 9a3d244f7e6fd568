/* The man page and bash's completion, made from the same tables as --help. Neither needs MPI.
 * Each prints to standard output and returns an exit code. */
#pragma once

int cevo_print_man_page(void);
int cevo_print_completion(void);
