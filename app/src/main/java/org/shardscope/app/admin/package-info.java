/** What the administration screens share: their frame, polling, tables, forms and diffs. */
@NullMarked
package org.shardscope.app.admin;

import org.jspecify.annotations.NullMarked;
