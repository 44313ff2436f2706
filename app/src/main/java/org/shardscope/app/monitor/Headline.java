package org.shardscope.app.monitor;

import org.shardscope.app.ui.Tone;

/** A figure in words, and a remark on it. */
record Headline(String text, Tone tone, String remark) {}
