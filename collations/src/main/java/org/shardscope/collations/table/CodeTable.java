package org.shardscope.collations.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.shardscope.collations.table.TableFile.Contraction;
import org.shardscope.collations.table.TableFile.Run;

/** Maps character codes to weights, in pages of 256. A tailoring shares every page that it leaves alone with its base. */
public final class CodeTable {
    /** What a code with no entry weighs: more than any character, and equal only to itself. */
    private static final int[] ABSENT = {Weights.of(0xFFFFFF, 3), Weights.relative(Weights.of(0, 3), 0)};

    private static final int PAGE = 256;
    private static final int[][] ABSENT_PAGE = filledPage(ABSENT);

    public static final CodeTable EMPTY = new CodeTable(new int[0][][], List.of());

    private final int[][][] pages;
    private final List<Contraction> contractions;

    private CodeTable(int[][][] pages, List<Contraction> contractions) {
        this.pages = pages;
        this.contractions = contractions;
    }

    /** This table with more entries, given in code order. */
    public CodeTable with(List<Run> runs, List<Contraction> moreContractions) {
        int needed = runs.isEmpty() ? 0 : Math.ceilDiv(runs.getLast().end(), PAGE);
        int[][][] changed = Arrays.copyOf(pages, Math.max(pages.length, needed));
        Arrays.fill(changed, pages.length, changed.length, ABSENT_PAGE);
        int copiedPage = -1;
        for (Run run : runs) {
            int[][] wholePage = null;
            for (int code = run.start(); code < run.end(); code += PAGE - code % PAGE) {
                int page = code / PAGE;
                int to = Math.min(PAGE, run.end() - page * PAGE);
                if (code % PAGE == 0 && to == PAGE) {
                    wholePage = wholePage == null ? filledPage(run.entry().weights) : wholePage;
                    changed[page] = wholePage;
                    continue;
                }
                if (page != copiedPage) {
                    changed[page] = changed[page].clone();
                    copiedPage = page;
                }
                Arrays.fill(changed[page], code % PAGE, to, run.entry().weights);
            }
        }
        List<Contraction> all = new ArrayList<>(contractions);
        all.addAll(moreContractions);
        return new CodeTable(changed, all);
    }

    public boolean contains(int code) {
        return entry(code) != ABSENT;
    }

    public int[] weights(int code) {
        return new Entry(entry(code)).resolve(code);
    }

    /** The value of the code's first weight, or -1 if it has none. Conversion tables are read this way. */
    public int value(int code) {
        int[] entry = entry(code);
        return entry == ABSENT || entry.length == 0 ? -1 : Weights.value(Weights.resolve(entry[0], code));
    }

    /** Where a sequence appears twice, the later one counts. */
    public List<Contraction> contractions() {
        return contractions;
    }

    int[] entry(int code) {
        int page = code >>> 8;
        return page < pages.length ? pages[page][code & 0xFF] : ABSENT;
    }

    private static int[][] filledPage(int[] entry) {
        int[][] page = new int[PAGE][];
        Arrays.fill(page, entry);
        return page;
    }
}
