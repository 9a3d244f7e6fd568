/* An all-to-all exchange: each rank addresses items to any ranks, then all deliver at once. */
#pragma once

#include "mpi/team.h"

typedef struct {
    cevo_team team;
    GArray **outgoing; /* one list a rank */
} cevo_mail;

/* Local. */
cevo_mail cevo_mail_open(cevo_team team, size_t item_size);

/* Local. Copies the items. */
static inline void cevo_mail_add(cevo_mail *mail, int rank, const void *items, size_t count)
{
    g_array_append_vals(mail->outgoing[rank], items, count);
}

/* Collective, and closes the mail. Returns what this rank received, by sender and then in the order
 * added; the caller frees it. `counts`, unless NULL, gets the number from each rank. */
GArray *cevo_mail_deliver(cevo_mail *mail, int64_t *counts);
