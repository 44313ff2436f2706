package org.shardscope.collations.server;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.text.CanonicalIterator;
import com.ibm.icu.text.Collator;
import com.ibm.icu.text.Normalizer2;
import com.ibm.icu.text.RuleBasedCollator;
import com.ibm.icu.text.UnicodeSet;
import com.ibm.icu.util.ULocale;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Sequences of code points that might weigh as a unit. ICU only suggests them; the server says which do. */
public final class ContractionCandidates {
    private static final String LOCALES =
            "root bg bs cs da de@collation=phonebook eo es@collation=traditional et fa gl "
                    + "hr hu is ja lt lv mn my nb pl ro ru si sk sl sr_Latn sv th tr vi vi@collation=traditional zh";
    private static final UnicodeSet MARKS = new UnicodeSet("[\\u0300-\\u0345\\u00B7\\u0387]").freeze();
    private static final UnicodeSet LATIN = new UnicodeSet("[[\\u0041-\\u017F\\u01C4-\\u01CC]&[:L:]]").freeze();
    private static final UnicodeSet IN_SCRIPTS =
            new UnicodeSet("[[[:L:][:M:]]-[:Ideographic:]-[\\uAC00-\\uD7A3]-[:sc=Yi:]&[:age=14.0:]]").freeze();

    private ContractionCandidates() {}

    /** ICU's contractions and context rules in every mix of cases, and all spellings of each decomposition. */
    public static List<int[]> suggested() {
        UnicodeSet found = new UnicodeSet();
        for (String locale : LOCALES.split(" ", -1)) {
            UnicodeSet contractions = new UnicodeSet();
            try {
                ((RuleBasedCollator) Collator.getInstance(new ULocale(locale)))
                        .getContractionsAndExpansions(contractions, null, true);
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
            found.addAll(contractions);
        }
        for (String character : new UnicodeSet("[[:NFD_QC=No:]-[\\uAC00-\\uD7A3]]")) {
            CanonicalIterator spellings = new CanonicalIterator(character);
            for (String spelling = spellings.next(); spelling != null; spelling = spellings.next()) {
                found.add(spelling);
            }
        }
        for (String character : new UnicodeSet("[[:dt=Compat:]&[\\u0E00-\\u0FFF]]")) {
            found.add(Normalizer2.getNFKDInstance().normalize(character));
        }
        Set<String> texts = new TreeSet<>();
        found.strings().forEach(text -> addCases("", text, texts));
        return texts.stream()
                .map(text -> text.codePoints().toArray())
                .filter(codes -> codes.length > 1)
                .sorted(Comparator.comparingInt(codes -> codes.length))
                .toList();
    }

    /** Each Latin letter, followed by each Latin letter and each combining mark. */
    public static List<int[]> latinPairs() {
        return pairs(LATIN, new UnicodeSet(LATIN).addAll(MARKS));
    }

    /** Every pair of letters and marks from one block of 128 code points, and Greek and Cyrillic with marks. */
    public static List<int[]> scriptPairs() {
        List<int[]> pairs = pairs(new UnicodeSet(0x370, 0x52F), MARKS);
        for (int start = 0x180; start < 0x20000; start += 128) {
            UnicodeSet block = new UnicodeSet(start, start + 127).retainAll(IN_SCRIPTS);
            pairs.addAll(pairs(block, block));
        }
        return pairs;
    }

    private static List<int[]> pairs(UnicodeSet firsts, UnicodeSet seconds) {
        int[] secondCodes = seconds.codePointStream().toArray();
        List<int[]> pairs = new ArrayList<>();
        firsts.codePointStream().forEach(first -> {
            for (int second : secondCodes) {
                pairs.add(new int[] {first, second});
            }
        });
        return pairs;
    }

    private static void addCases(String done, String rest, Set<String> texts) {
        texts.add(done);
        if (!rest.isEmpty()) {
            int next = rest.codePointAt(0);
            for (int variant :
                    new TreeSet<>(List.of(next, UCharacter.toLowerCase(next), UCharacter.toUpperCase(next)))) {
                addCases(done + Character.toString(variant), rest.substring(Character.charCount(next)), texts);
            }
        }
    }
}
