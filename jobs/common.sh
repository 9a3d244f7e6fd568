# shellcheck shell=bash
# What the job scripts share.
# shellcheck source=jobs/site.sh
source "$(dirname "${BASH_SOURCE[0]}")/site.sh" || exit
set -euo pipefail # only now, since modules are seldom written for it

# usage: launch RANKS ARGUMENT...
# Replaces the shell with the launcher, so that signals reach it. Call it in a subshell.
launch() {
    exec "${launcher[@]}" -n "$1" "$cevo" "${@:2}"
}

# usage: run_to_the_end ARGUMENT...
# `cevo run` on all of the job's tasks. If a signal stops it, the job is requeued, and resumes.
run_to_the_end() {
    local restarts=${SLURM_RESTART_COUNT:-0} resume=() warned=false status=0 step
    ((restarts == 0)) || resume=(--resume)
    launch "${SLURM_NTASKS:-1}" run "${resume[@]}" "$@" &
    step=$!
    trap 'warned=true; kill -USR1 "$step" || true' USR1
    wait "$step" || status=$?
    if $warned; then # the trap cut the first wait short
        status=0
        wait "$step" || status=$?
        ((status <= 128)) || status=75 # it was still starting
    fi
    if ((status == 75 && restarts < requeues)); then requeue; fi
    return "$status"
}

# Only this task of an array, and not a job that scancel stopped.
requeue() {
    local job=${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}
    if [[ $(squeue --noheader --jobs "$job" --format %T) == RUNNING ]]; then
        scontrol requeue "$job"
    fi
}

# 1, 2, 4 and so on, and then all of the job's tasks.
rank_counts() {
    local ranks
    for ((ranks = 1; ranks < SLURM_NTASKS; ranks *= 2)); do echo "$ranks"; done
    echo "$SLURM_NTASKS"
}
