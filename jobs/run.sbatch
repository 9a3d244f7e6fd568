#!/usr/bin/env bash
# One run, which requeues itself a minute before its time limit.
# usage: sbatch --ntasks 16 jobs/run.sbatch INPUT -o RUN.h5 [OPTION...]
#SBATCH --job-name=cevo
#SBATCH --ntasks=4
#SBATCH --time=1:00:00
#SBATCH --signal=B:USR1@60
#SBATCH --requeue
#SBATCH --open-mode=append
# shellcheck source=jobs/common.sh
source "${CEVO_JOBS:-jobs}/common.sh" || exit

run_to_the_end "$@"
