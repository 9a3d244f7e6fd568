#!/usr/bin/env bash
# A job array. Task N runs with the options on line N of LIST, and writes FOLDER/N.h5.
# usage: sbatch --array 1-4 jobs/sweep.sbatch FOLDER LIST INPUT [OPTION...]
#SBATCH --job-name=cevo-sweep
#SBATCH --ntasks=4
#SBATCH --time=1:00:00
#SBATCH --signal=B:USR1@60
#SBATCH --requeue
#SBATCH --open-mode=append
# shellcheck source=jobs/common.sh
source "${CEVO_JOBS:-jobs}/common.sh" || exit

folder=${1:?name a folder} list=${2:?name a list of options}
task=${SLURM_ARRAY_TASK_ID:?submit this with --array 1-N}
read -ra options <<<"$(sed -n "${task}p" "$list")"
: "${options[0]:?$list has no options on line $task}"
mkdir -p "$folder"
run_to_the_end -o "$folder/$task.h5" "${@:3}" "${options[@]}"
