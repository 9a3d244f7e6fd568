/* Leaks as cevo might, to show that excuses.c hides none of it. */
#include "kernels/arrays.h"
#include "mpi/runtime.h"

static void *volatile lost;

int main(void)
{
    cevo_runtime_start();
    lost = CEVO_NEW(char, 1001);
    lost = g_strdup_printf("%1001s", "");
    lost = g_array_sized_new(FALSE, FALSE, 1, 2048);
    lost = g_strdup("this one can still be reached");
    cevo_runtime_stop();
    return 0;
}
