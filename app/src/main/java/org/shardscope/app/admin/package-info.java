/** What the administration screens share: their frame, their workspace, warnings and diffs. */
@NullMarked
package org.shardscope.app.admin;

import org.jspecify.annotations.NullMarked;
