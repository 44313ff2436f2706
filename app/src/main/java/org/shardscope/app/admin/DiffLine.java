package org.shardscope.app.admin;

import com.github.difflib.DiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.DeltaType;
import java.util.ArrayList;
import java.util.List;

/** A line of the difference between two texts. */
public record DiffLine(Kind kind, String text) {

    public enum Kind {
        HEADING,
        SAME,
        REMOVED,
        ADDED
    }

    public static DiffLine heading(String text) {
        return new DiffLine(Kind.HEADING, text);
    }

    /** Every line of both texts, with as many as possible in common. */
    public static List<DiffLine> between(String oldText, String newText) {
        List<String> before = oldText.lines().toList();
        List<String> after = newText.lines().toList();
        List<DiffLine> lines = new ArrayList<>();
        for (AbstractDelta<String> delta : DiffUtils.diff(before, after, new MyersDiffWithLinearSpace<>(), null, true)
                .getDeltas()) {
            boolean same = delta.getType() == DeltaType.EQUAL;
            delta.getSource()
                    .getLines()
                    .forEach(line -> lines.add(new DiffLine(same ? Kind.SAME : Kind.REMOVED, line)));
            if (!same) {
                delta.getTarget().getLines().forEach(line -> lines.add(new DiffLine(Kind.ADDED, line)));
            }
        }
        return lines;
    }

    /** With the sign that a patch would give it. */
    public String marked() {
        return switch (kind) {
            case HEADING -> text;
            case SAME -> "  " + text;
            case REMOVED -> "- " + text;
            case ADDED -> "+ " + text;
        };
    }
}
