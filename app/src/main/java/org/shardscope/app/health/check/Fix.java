package org.shardscope.app.health.check;

import static java.util.stream.Collectors.joining;
import static org.shardscope.client.sql.SqlSession.quoteName;

import com.google.common.base.Splitter;
import java.util.List;
import org.shardscope.app.ui.Destination;

/** What to do about a finding. Nothing here is ever run by itself. */
public sealed interface Fix {
    String advice();

    /** Words only, where the cure lies outside the app. */
    record Manual(String advice) implements Fix {}

    /** The screen that has the action. An empty tab or keyspace leaves that as it is. */
    record Visit(String advice, Destination place, String tab, String keyspace) implements Fix {}

    /** A statement whose plan shows the cause. */
    record Examine(String advice, String keyspace, String sql) implements Fix {}

    /** SQL to read, and then to run from top to bottom. */
    record Draft(String advice, String keyspace, List<String> statements) implements Fix {
        public String script() {
            return comment(String.join(
                            "\n",
                            Splitter.on(". ").splitToList(advice).stream()
                                    .map(sentence -> sentence.endsWith(".") ? sentence : sentence + ".")
                                    .toList()))
                    + "\n" + use(keyspace) + "\n" + String.join("\n", statements) + "\n";
        }

        public static String use(String target) {
            return "USE " + quoteName(target) + ";";
        }

        /** A line break in a name cannot end the comment. */
        public static String comment(String text) {
            return text.lines().map(line -> "-- " + line).collect(joining("\n"));
        }
    }
}
