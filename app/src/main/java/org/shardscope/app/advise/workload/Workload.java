package org.shardscope.app.advise.workload;

import java.util.List;

/**
 * The statements that an application runs.
 *
 * @param source what they were read from, such as "MySQL slow log"
 * @param kinds the most frequent first
 * @param unlisted executions whose statements were too rare or too many to be kept
 */
public record Workload(String source, List<Kind> kinds, long unlisted) {
    /**
     * Statements that differ only in their values.
     *
     * @param text with {@code ?} for each value
     * @param oneOff how many of the executions belong to a migration or a bulk load
     * @param samples a few of the statements, chosen at random. They may have placeholders
     * @param line where the first is in its file; 0 if there is no file
     */
    public record Kind(String text, long executions, long oneOff, List<String> samples, long line) {}

    public long executions() {
        return unlisted + kinds.stream().mapToLong(Kind::executions).sum();
    }
}
