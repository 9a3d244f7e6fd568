#include "mpi/mail.h"

#include "mpi/stages.h"

enum { LONGEST_MESSAGE = 1 << 30, MAIL_TAG = 1 };

cevo_mail cevo_mail_open(cevo_team team, size_t item_size)
{
    cevo_mail mail = {team, CEVO_NEW(GArray *, team.size)};
    for (int rank = 0; rank < team.size; rank++)
        mail.outgoing[rank] = g_array_sized_new(FALSE, FALSE, item_size, 1);
    return mail;
}

/* In pieces, because MPI counts in int. */
static void transfer(cevo_team team, bool sending, int peer, char *bytes, size_t size,
                     GArray *requests)
{
    for (size_t at = 0; at < size; at += LONGEST_MESSAGE) {
        int length = (int)MIN(size - at, LONGEST_MESSAGE);
        MPI_Request request;
        if (sending)
            MPI_Isend(bytes + at, length, MPI_BYTE, peer, MAIL_TAG, team.comm, &request);
        else
            MPI_Irecv(bytes + at, length, MPI_BYTE, peer, MAIL_TAG, team.comm, &request);
        g_array_append_val(requests, request);
    }
}

GArray *cevo_mail_deliver(cevo_mail *mail, int64_t *counts)
{
    cevo_team team = mail->team;
    size_t item_size = g_array_get_element_size(mail->outgoing[0]);
    g_autofree int64_t *incoming = CEVO_NEW(int64_t, team.size);
    for (int rank = 0; rank < team.size; rank++) incoming[rank] = mail->outgoing[rank]->len;
    for (int rank = 0; rank < team.size; rank++)
        if (rank != team.rank) cevo_stage_send(incoming[rank] * item_size);
    const char *interrupted = cevo_team_meet(team);
    MPI_Alltoall(MPI_IN_PLACE, 1, MPI_INT64_T, incoming, 1, MPI_INT64_T, team.comm);
    if (counts) memcpy(counts, incoming, team.size * sizeof *counts);

    int64_t total = 0;
    for (int rank = 0; rank < team.size; rank++) total += incoming[rank];
    if (total >= UINT32_MAX) cevo_fatal("too much data for one rank; use more ranks");
    cevo_stage(interrupted);
    GArray *received = g_array_sized_new(FALSE, FALSE, item_size, total + 1);
    char *at = g_array_set_size(received, total)->data;

    if (team.size > 1) cevo_stage("wait");
    g_autoptr(GArray) requests = CEVO_LIST(MPI_Request);
    for (int rank = 0; rank < team.size; at += incoming[rank++] * item_size)
        transfer(team, false, rank, at, incoming[rank] * item_size, requests);
    for (int rank = 0; rank < team.size; rank++)
        transfer(team, true, rank, mail->outgoing[rank]->data,
                 mail->outgoing[rank]->len * item_size, requests);
    MPI_Waitall((int)requests->len, CEVO_ITEMS(MPI_Request, requests), MPI_STATUSES_IGNORE);
    cevo_stage(interrupted);

    for (int rank = 0; rank < team.size; rank++) g_array_unref(mail->outgoing[rank]);
    g_clear_pointer(&mail->outgoing, g_free);
    return received;
}
