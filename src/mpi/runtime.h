/* Starting and stopping MPI and the libraries that sit on it. */
#pragma once

#include "mpi/team.h"

/* Collective. Returns the whole job. From here on, cevo_fatal and a failed allocation end it. */
cevo_team cevo_runtime_start(void);
void cevo_runtime_stop(void);

/* Local. The files to delete if this process is ended; at most two. Borrows `path`. */
void cevo_unfinished_add(const char *path);
void cevo_unfinished_remove(const char *path);
