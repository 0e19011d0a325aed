# shellcheck shell=bash
# What the SLURM jobs share. The caller sets $jobs to this directory.

# shellcheck source=jobs/site.sh
. "${RELURATE_SITE:-${jobs:?}/site.sh}"
if [ -z "${RELURATE:-}" ]; then
    RELURATE=$jobs/../build/relurate
    [ -x "$RELURATE" ] || RELURATE=relurate
fi

usage() {
    echo "usage: $*" >&2
    exit 2
}

shard_file() {
    echo "${1%.h5}.shards/$2.h5"
}

# Runs relurate on the job's ranks, and passes SIGUSR1 on to them. A fit that cannot stop in time
# is cut off, which is safe, so that the job is still alive to requeue itself.
launch() {
    local launcher pid warned='' status=0
    read -ra launcher <<<"$RELURATE_LAUNCHER"
    "${launcher[@]}" "$RELURATE" "$@" &
    pid=$!
    trap 'warned=${warned:-$SECONDS}; kill -USR1 "$pid" 2>/dev/null' USR1
    while kill -0 "$pid" 2>/dev/null; do
        if [ -n "$warned" ] && ((SECONDS - warned > RELURATE_GRACE)); then
            kill -TERM "$pid"
            break
        fi
        sleep 0.5 &
        wait $! # Unlike a sleep, this gives way to the trap at once.
    done
    trap '' USR1
    wait "$pid" || status=$?
    if [ -n "$warned" ] && ((status != 0 && status != 2)); then return 75; fi
    return "$status"
}

# Changes whenever a fit ends or a checkpoint advances.
progress_mark() {
    { "$RELURATE" summary "$1"; cat -- "$1".checkpoints/*.state; } 2>/dev/null | cksum
}

# run_until_done SWEEP.yaml OUT.h5 [OPTION]...
run_until_done() {
    local sweep=$1 out=$2 before status=0 stalls=0 job=$SLURM_JOB_ID
    shift 2
    before=$(progress_mark "$out")
    launch run "$sweep" -o "$out" "$@" || status=$?
    if ((status == 75)) && [ "$(progress_mark "$out")" = "$before" ]; then
        [ ! -f "$out.stalls" ] || read -r stalls <"$out.stalls"
        if ((++stalls < RELURATE_STALLS)) && echo "$stalls" >"$out.stalls"; then
            echo "$out: no progress in this turn" >&2
        else
            echo "$out: no progress in $stalls turns; giving up. Ask for a longer --time." >&2
            status=1
        fi
    fi
    ((status == 75 && stalls > 0)) || rm -f -- "$out.stalls"
    ((status == 75)) || return "$status"

    # The last task of an array has the array's own id, which would requeue them all.
    [ -z "${SLURM_ARRAY_JOB_ID:-}" ] || job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
    echo "$out: requeueing job $job" >&2
    scontrol requeue "$job"
    return 75
}
