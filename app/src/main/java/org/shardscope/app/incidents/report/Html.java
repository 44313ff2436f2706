package org.shardscope.app.incidents.report;

import com.google.common.html.HtmlEscapers;
import java.util.List;
import java.util.stream.Collectors;

/** Markup. Text becomes markup only through {@link #text}, which escapes it. */
record Html(String markup) {
    static final Html EMPTY = new Html("");

    static Html text(String text) {
        return new Html(HtmlEscapers.htmlEscaper().escape(text));
    }

    /** @param opening an element's name and its attributes, with none of a user's text in it */
    static Html tag(String opening, Html... content) {
        String name = opening.contains(" ") ? opening.substring(0, opening.indexOf(' ')) : opening;
        return new Html("<" + opening + ">" + join(List.of(content)).markup + "</" + name + ">");
    }

    static Html tag(String opening, String text) {
        return tag(opening, text(text));
    }

    static Html join(List<Html> parts) {
        return new Html(parts.stream().map(Html::markup).collect(Collectors.joining()));
    }
}
