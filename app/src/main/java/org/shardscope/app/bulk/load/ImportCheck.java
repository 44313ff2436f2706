package org.shardscope.app.bulk.load;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.shardscope.app.ui.Words;

/**
 * What reading a file, or its first rows, against a table has found.
 *
 * @param columns the file's
 * @param problems the first few, as sentences that may quote values
 * @param doubts the first value of each that the user must settle
 * @param whole whether the file was read to its end
 */
public record ImportCheck(
        List<FileColumn> columns,
        long rows,
        boolean whole,
        List<String> problems,
        long problemCount,
        Map<Doubt, String> doubts,
        List<String> notes) {
    /**
     * One column of the file.
     *
     * @param target the table's column; an empty text if it is skipped, and nothing if the user has yet to say
     * @param firstValues as they would be stored
     */
    public record FileColumn(String name, Optional<String> target, List<String> firstValues) {}

    public boolean passed() {
        return problems.isEmpty() && doubts.isEmpty();
    }

    /** What stands in the way, a line for each. {@code asking} words the question about a doubt. */
    public String obstacles(Function<Doubt, String> asking) {
        List<String> lines = new ArrayList<>();
        doubts.forEach((doubt, cell) -> lines.add(cell + " can be read in two ways. " + asking.apply(doubt)));
        lines.addAll(problems);
        if (problemCount > problems.size()) {
            lines.add("And " + Words.whole(problemCount - problems.size()) + " more.");
        }
        return String.join("\n", lines);
    }
}
