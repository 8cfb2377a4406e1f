#!/bin/sh
# Runs one sweep as a Slurm job array. Each task keeps its share in a database of its own:
#
#   sbatch --array=1-8 --cpus-per-task=16 sweep.sbatch shards study.yaml [options]
#   smsim merge --db study.db shards/*.db
#
# Submit it again to resume. To repeat only some tasks, give the whole count: SHARDS=8 sbatch --array=3.
# SMSIM names the program, if it is not on the PATH.
#
#SBATCH --job-name=smsim
#SBATCH --array=1-8
#SBATCH --requeue
set -eu

folder=${1:?usage: sbatch sweep.sbatch FOLDER STUDY.yaml [options]}
shift
count=${SHARDS:-$SLURM_ARRAY_TASK_COUNT}
if [ "$SLURM_ARRAY_TASK_MIN" -lt 1 ] || [ "$SLURM_ARRAY_TASK_MAX" -gt "$count" ]; then
    echo "The array must count from 1 to the number of shards, as in --array=1-$count." >&2
    exit 2
fi

mkdir -p -- "$folder"
exec "${SMSIM:-smsim}" sweep --shard "$SLURM_ARRAY_TASK_ID/$count" \
    --threads "${SLURM_CPUS_PER_TASK:-1}" --db "$folder/$SLURM_ARRAY_TASK_ID-of-$count.db" "$@"
