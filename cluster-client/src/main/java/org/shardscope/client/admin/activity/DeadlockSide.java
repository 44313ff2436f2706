package org.shardscope.client.admin.activity;

import com.google.common.base.Splitter;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * One transaction of a deadlock.
 *
 * @param statement as the server reports it, with its values
 * @param wanted the lock that it waited for, in words
 * @param secondsAgo how long before the report the deadlock was
 */
public record DeadlockSide(long connection, String statement, String wanted, boolean rolledBack, long secondsAgo) {
    private static final Pattern SECTION =
            Pattern.compile("(?s)LATEST DETECTED DEADLOCK\n-+\n(.*?)\n\\*\\*\\* WE ROLL BACK TRANSACTION \\((\\d+)\\)");
    private static final Pattern SIDE_START = Pattern.compile("\\*\\*\\* \\(\\d+\\) TRANSACTION:\n");
    private static final Pattern STATEMENT = Pattern.compile(
            "(?s)(?:MySQL|MariaDB) thread id (\\d+)[^\n]*\n(.*?)\n?\\*\\*\\* (?:\\(\\d+\\) )?(?:HOLDS|WAITING)");
    private static final Pattern WANTED =
            Pattern.compile("TO BE GRANTED:\n[^\n]*?(?:index (\\S+) of )?table (`[^\n]*?`\\.`[^\n]*?`) ");
    private static final Pattern TIME = Pattern.compile("(\\d{4})-(\\d\\d)-(\\d\\d) +(\\d\\d?):(\\d\\d):(\\d\\d)");

    /** The sides of the latest deadlock in InnoDB's status. The rows that it dumps are not read. */
    static List<DeadlockSide> in(String status) {
        Matcher section = SECTION.matcher(status);
        if (!section.find()) {
            return List.of();
        }
        long ago = time(section.group(1))
                .flatMap(then ->
                        time(status).map(now -> Duration.between(then, now).toSeconds()))
                .orElse(0L);
        List<DeadlockSide> sides = new ArrayList<>();
        List<String> parts = Splitter.on(SIDE_START).splitToList(section.group(1));
        for (int number = 1; number < parts.size(); number++) {
            Matcher statement = STATEMENT.matcher(parts.get(number));
            Matcher wanted = WANTED.matcher(parts.get(number));
            if (statement.find()) {
                String object = !wanted.find()
                        ? "a lock"
                        : wanted.group(1) == null
                                ? "table " + wanted.group(2)
                                : "a row of %s (index %s)".formatted(wanted.group(2), wanted.group(1));
                sides.add(new DeadlockSide(
                        Long.parseLong(statement.group(1)),
                        statement.group(2).strip(),
                        object.replace("`", ""),
                        section.group(2).equals(String.valueOf(number)),
                        Math.max(0, ago)));
            }
        }
        return sides;
    }

    private static Optional<LocalDateTime> time(String text) {
        Matcher time = TIME.matcher(text);
        if (!time.find()) {
            return Optional.empty();
        }
        int[] parts = IntStream.rangeClosed(1, 6)
                .map(group -> Integer.parseInt(time.group(group)))
                .toArray();
        return Optional.of(LocalDateTime.of(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]));
    }
}
