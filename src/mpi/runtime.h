/* Starting and stopping MPI and the libraries that sit on it. */
#pragma once

#include "mpi/team.h"

/* Collective. Returns the whole job. From here on, cevo_fatal and a failed allocation end it, and
 * SIGUSR1 and SIGTERM end a process at once with CEVO_STOPPED. */
cevo_team cevo_runtime_start(void);
void cevo_runtime_stop(void);

/* Local. The files, and the folders if empty, to delete if the job is ended. Borrows `path`. */
void cevo_unfinished_add(const char *path);
void cevo_unfinished_remove(const char *path);
