package org.shardscope.engine.exec.write;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.engine.plan.write.WriteVerb;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.wire.Ok;

/** Adds up the replies to a statement's parts, and words the sum as one server would. */
final class ReplyTally {
    private static final Pattern FIRST_TWO_NUMBERS = Pattern.compile("\\D*(\\d+)\\D+(\\d+)");

    private final WriteVerb verb;
    private long affected;
    private long lastInsertId;
    private int warnings;
    /** "Rows matched" of an UPDATE, or "Records" of an INSERT. */
    private long seen;
    /** "Changed" of an UPDATE, or "Duplicates" of an INSERT. */
    private long hit;

    ReplyTally(WriteVerb verb) {
        this.verb = verb;
    }

    void add(Ok part) {
        affected += part.affectedRows();
        warnings += part.warnings();
        lastInsertId = part.lastInsertId() == 0 ? lastInsertId : part.lastInsertId();
        Matcher counts = FIRST_TWO_NUMBERS.matcher(part.info());
        if (counts.lookingAt()) {
            seen += Long.parseLong(counts.group(1));
            hit += Long.parseLong(counts.group(2));
        }
    }

    /** The reply to an INSERT of one row has no counts, so they are worked out. */
    void addInsert(Ok part, Statement.Insert statement) {
        add(part);
        if (part.info().isEmpty()) {
            seen++;
            hit += statement.modifiers().ignore()
                    ? (part.affectedRows() == 1 ? 0 : 1)
                    : Math.max(0, part.affectedRows() - 1);
        }
    }

    long affectedRows() {
        return affected;
    }

    Ok reply() {
        String info =
                switch (verb) {
                    case INSERT -> "Records: " + seen + "  Duplicates: " + hit + "  Warnings: " + warnings;
                    case UPDATE -> "Rows matched: " + seen + "  Changed: " + hit + "  Warnings: " + warnings;
                    case DELETE -> "";
                };
        return new Ok(affected, lastInsertId, warnings, info);
    }
}
