/* A snapshot's communities and computed features, as bytes that check themselves. Everything here
 * is local, and about the snapshot batch->mine[i], between the workshop's compute and connect. */
#pragma once

#include "features/workshop.h"
#include "store/reader.h"

/* A whole number of 64-bit words. Unless `whole`, it leaves out the values that the run's tables
 * will hold. */
GBytes *cevo_capsule_pack(const cevo_workshop *workshop, int i, uint64_t key, bool whole);

/* What the bytes hold, completed from the tables of `run` unless that is NULL. Gives NULL if
 * anything is missing or damaged, or was packed under another key. */
GVariant *cevo_capsule_open(GBytes *bytes, uint64_t key, const cevo_reader *run, int32_t snapshot);

/* Stands in for detecting, weighing and cevo_workshop_compute. */
void cevo_capsule_restore(GVariant *capsule, cevo_workshop *workshop, int i);
