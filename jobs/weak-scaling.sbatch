#!/usr/bin/env bash
# Generated networks of EDGES edges in STEPS snapshots a rank, on 1, 2, 4 ... ranks.
# `cevo-scaling FOLDER/*.h5` compares the runs.
# usage: sbatch --ntasks 64 jobs/weak-scaling.sbatch FOLDER EDGES STEPS [OPTION...]
#SBATCH --job-name=cevo-weak
#SBATCH --ntasks=8
#SBATCH --time=2:00:00
#SBATCH --exclusive
#SBATCH --no-requeue
# shellcheck source=jobs/common.sh
source "${CEVO_JOBS:-jobs}/common.sh" || exit

folder=${1:?name a folder} edges=${2:?give the edges a rank} steps=${3:?give the steps a rank}
mkdir -p "$folder"
input=$folder/edges-$SLURM_JOB_ID.txt
trap 'rm -f "$input" "$input.truth.csv"' EXIT
for ranks in $(rank_counts); do
    (launch 1 generate -o "$input" --force --edges $((edges * ranks)) --steps $((steps * ranks)))
    (launch "$ranks" run "$input" -o "$folder/$ranks.h5" --window 30d "${@:4}")
done
