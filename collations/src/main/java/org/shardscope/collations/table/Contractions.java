package org.shardscope.collations.table;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.table.TableFile.Contraction;

/** A trie of the character sequences that weigh as one unit. */
final class Contractions {
    private final Node root = new Node();
    private final int[][] entries;
    private final BitSet starters = new BitSet();
    private final BitSet continued = new BitSet();

    private static final class Node {
        int[] codes = {};
        Node[] children = {};
        int entry = -1;

        @Nullable
        Node child(int code) {
            int index = Arrays.binarySearch(codes, code);
            return index < 0 ? null : children[index];
        }

        Node add(int code) {
            int index = Arrays.binarySearch(codes, code);
            if (index < 0) {
                index = ~index;
                int moved = codes.length - index;
                codes = Arrays.copyOf(codes, codes.length + 1);
                children = Arrays.copyOf(children, codes.length);
                System.arraycopy(codes, index, codes, index + 1, moved);
                System.arraycopy(children, index, children, index + 1, moved);
                codes[index] = code;
                children[index] = new Node();
            }
            return children[index];
        }
    }

    Contractions(List<Contraction> contractions) {
        entries = new int[contractions.size()][];
        for (int i = 0; i < entries.length; i++) {
            List<Integer> codes = contractions.get(i).codes();
            Node node = root;
            for (int code : codes) {
                node = node.add(code);
            }
            node.entry = i;
            entries[i] = contractions.get(i).entry().weights;
            starters.set(codes.getFirst());
            codes.subList(0, codes.size() - 1).forEach(continued::set);
        }
    }

    boolean isEmpty() {
        return entries.length == 0;
    }

    boolean startsWith(int code) {
        return starters.get(code);
    }

    /** Whether some contraction goes on after this character. */
    boolean continuesAfter(int code) {
        return continued.get(code);
    }

    /** The longest contraction at {@code at}, as a character with a negative code; failing that, {@code first}. */
    int longest(int first, Encoding encoding, byte[] text, int at, int end) {
        int longest = first;
        int next = at + Encoding.length(first);
        for (Node node = root.child(Encoding.code(first)); node != null && next < end; ) {
            int character = encoding.read(text, next, end);
            next += Encoding.length(character);
            node = node.child(Encoding.code(character));
            if (node != null && node.entry >= 0) {
                longest = Encoding.character(~node.entry, next - at);
            }
        }
        return longest;
    }

    /** The entry for a pair, as a character with a negative code; failing that, {@code character}. */
    int after(int previousCode, int character) {
        Node previous = root.child(previousCode);
        Node pair = previous == null ? null : previous.child(Encoding.code(character));
        return pair == null ? character : Encoding.character(~pair.entry, Encoding.length(character));
    }

    int[] entry(int code) {
        return entries[~code];
    }
}
