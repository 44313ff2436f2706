package org.shardscope.app.admin;

import java.util.ArrayList;
import java.util.List;

/** A line of the difference between two texts. */
public record DiffLine(Kind kind, String text) {
    /** Past this many pairs of lines, the middle of a text is shown as replaced whole. */
    private static final long MOST_PAIRS = 4_000_000;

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
        int[][] common = (long) before.size() * after.size() > MOST_PAIRS ? null : commonLengths(before, after);
        List<DiffLine> lines = new ArrayList<>();
        int i = 0;
        int j = 0;
        while (i < before.size() || j < after.size()) {
            boolean both = i < before.size() && j < after.size();
            if (both && before.get(i).equals(after.get(j))) {
                lines.add(new DiffLine(Kind.SAME, before.get(i++)));
                j++;
            } else if (both ? common == null || common[i + 1][j] >= common[i][j + 1] : i < before.size()) {
                lines.add(new DiffLine(Kind.REMOVED, before.get(i++)));
            } else {
                lines.add(new DiffLine(Kind.ADDED, after.get(j++)));
            }
        }
        return lines;
    }

    /** At [i][j], the length of the longest common subsequence of the lines from i and from j on. */
    private static int[][] commonLengths(List<String> before, List<String> after) {
        int[][] common = new int[before.size() + 1][after.size() + 1];
        for (int i = before.size() - 1; i >= 0; i--) {
            for (int j = after.size() - 1; j >= 0; j--) {
                common[i][j] = before.get(i).equals(after.get(j))
                        ? common[i + 1][j + 1] + 1
                        : Math.max(common[i + 1][j], common[i][j + 1]);
            }
        }
        return common;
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
