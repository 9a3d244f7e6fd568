#!/usr/bin/env bash
# The two papers' experiments, as a job array. From the top of the source tree:
#   source jobs/site.sh && sbatch jobs/reproduce.sbatch DATA_FOLDER -o RESULTS [OPTION...]
# The arguments are those of tools/reproduce.py. With all six data sets there are 33 runs, which an
# array of any length shares out. Submit it again to finish what a time limit cut short.
#SBATCH --job-name=cevo-reproduce
#SBATCH --array=0-32
#SBATCH --ntasks=8
#SBATCH --mem-per-cpu=2G
#SBATCH --time=4:00:00
set -euo pipefail
# shellcheck source=jobs/site.sh
source jobs/site.sh

exec tools/reproduce.py --launcher="${launcher[*]}" --parts "$SLURM_ARRAY_TASK_COUNT" \
    --part $(((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN) / SLURM_ARRAY_TASK_STEP)) "$@"
