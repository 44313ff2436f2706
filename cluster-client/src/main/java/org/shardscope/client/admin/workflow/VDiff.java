package org.shardscope.client.admin.workflow;

import java.util.List;
import java.util.stream.Stream;

/**
 * A row-by-row comparison of a workflow's source and target, summed over the target's shards.
 *
 * @param started as the servers' clocks show it
 * @param errors a sentence for each shard that has one
 */
public record VDiff(State state, String started, List<Table> tables, List<String> errors) {
    /** Of two shards' states, the earlier one here is the whole's. */
    public enum State {
        FAILED,
        STOPPED,
        RUNNING,
        /** Some shard has no record of it. */
        INCOMPLETE,
        COMPLETED
    }

    /**
     * One table's result so far.
     *
     * @param flagged whether a shard has marked it as different, which may come before the counts
     * @param samples some of the rows that differ
     */
    public record Table(
            String name,
            long compared,
            long different,
            long missing,
            long extra,
            boolean flagged,
            List<String> samples) {
        public boolean differs() {
            return flagged || different + missing + extra > 0;
        }

        Table plus(Table other) {
            return new Table(
                    name,
                    compared + other.compared,
                    different + other.different,
                    missing + other.missing,
                    extra + other.extra,
                    flagged || other.flagged,
                    Stream.concat(samples.stream(), other.samples.stream()).toList());
        }
    }

    public boolean differs() {
        return tables.stream().anyMatch(Table::differs);
    }

    /** Whether it ran to the end on every shard and found nothing. */
    public boolean clean() {
        return state == State.COMPLETED && !differs();
    }

    public long rowsCompared() {
        return tables.stream().mapToLong(Table::compared).sum();
    }
}
