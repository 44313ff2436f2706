/** Runs writes: places rows, keeps lookup vindexes right, and hands out ids. */
@NullMarked
package org.shardscope.engine.exec.write;

import org.jspecify.annotations.NullMarked;
