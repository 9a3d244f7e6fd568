/* Starting and stopping MPI and the libraries that sit on it. */
#pragma once

#include "mpi/team.h"

/* Collective. Returns the whole job. From here on, cevo_fatal and a failed allocation end it. */
cevo_team cevo_runtime_start(void);
void cevo_runtime_stop(void);

/* Local. Names an unfinished file to remove if this process is ended; NULL names none.
 * Borrows `path`. */
void cevo_remove_if_ended(const char *path);
