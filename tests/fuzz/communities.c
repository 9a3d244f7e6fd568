/* The same bytes as a CSV of members, and as the one file of a folder. */
#include "read/communities.h"
#include "fuzz.h"

#include <stdlib.h>

static char *folder, *link_path;

static void remove_folder(void)
{
    remove(link_path);
    remove(folder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *path = file_with(data, size);
    if (!folder) {
        folder = g_dir_make_tmp("communities-XXXXXX", NULL);
        link_path = g_build_filename(folder, "0", NULL);
        atexit(remove_folder);
    }
    remove(link_path);
    g_assert_cmpint(symlink(path, link_path), ==, 0);
    g_autoptr(GArray) members = CEVO_LIST(cevo_listed_member);
    cevo_communities_read(path, 1, 5, members, &(cevo_error){0});
    cevo_communities_read(folder, 1, 1, members, &(cevo_error){0});
    for (guint i = 0; i < members->len; i++)
        g_assert_cmpuint(CEVO_ITEMS(cevo_listed_member, members)[i].snapshot, <, 5);
    return 0;
}
