#!/usr/bin/env bash
# One input on 1, 2, 4 ... ranks. `cevo-scaling FOLDER/*.h5` compares the runs.
# usage: sbatch --ntasks 64 jobs/strong-scaling.sbatch FOLDER INPUT [OPTION...]
#SBATCH --job-name=cevo-strong
#SBATCH --ntasks=8
#SBATCH --time=2:00:00
#SBATCH --exclusive
#SBATCH --no-requeue
# shellcheck source=jobs/common.sh
source "${CEVO_JOBS:-jobs}/common.sh" || exit

folder=${1:?name a folder}
mkdir -p "$folder"
for ranks in $(rank_counts); do
    (launch "$ranks" run -o "$folder/$ranks.h5" "${@:2}")
done
