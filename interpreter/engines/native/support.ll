; What every build starts with. A name after a dollar sign is `ROW`, or in `Header` or `Outcome` of arena.py.

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare i64 @llvm.umin.i64(i64, i64)
declare i64 @llvm.smax.i64(i64, i64)
declare i64 @llvm.vector.reduce.add.v8i64(<8 x i64>)
declare i64 @llvm.vector.reduce.add.v${ROW}i64(<$ROW x i64>)
declare i64 @llvm.ctlz.i64(i64, i1)
declare i64 @llvm.fptosi.sat.i64.f64(double)
declare double @llvm.sqrt.f64(double)
declare ptr @llvm.stacksave.p0()
declare void @qsort(ptr, i64, i64, ptr)

; Calls an entry, and leaves in the header how it came out.
define i64 @enter(ptr %m, ptr %entry) noinline optnone nounwind {
  %stack = call ptr @llvm.stacksave.p0()
  %top = ptrtoint ptr %stack to i64
  %room.place = getelementptr i64, ptr %m, i64 $STACK_ROOM
  %room = load i64, ptr %room.place
  %limit = sub i64 %top, %room
  %limit.place = getelementptr i64, ptr %m, i64 $STACK_LIMIT
  store i64 %limit, ptr %limit.place
  %buffer = getelementptr i64, ptr %m, i64 $JUMP_BUFFER
  %place = getelementptr i64, ptr %m, i64 $SET_JUMP
  %setjmp = load ptr, ptr %place
  ; The null tells Windows not to unwind; other systems take no second argument.
  %jumped = call i32 %setjmp(ptr %buffer, ptr null) returns_twice
  %first = icmp eq i32 %jumped, 0
  br i1 %first, label %run, label %abandoned
run:
  %result = call i64 %entry(ptr %m)
  ret i64 %result
abandoned:
  ret i64 0
}

; Ends the run, by a jump back into `enter`.
define internal void @abandon(ptr %m, i64 %outcome) cold noinline noreturn nounwind {
  %told = getelementptr i64, ptr %m, i64 $OUTCOME
  store volatile i64 %outcome, ptr %told
  %buffer = getelementptr i64, ptr %m, i64 $JUMP_BUFFER
  %place = getelementptr i64, ptr %m, i64 $LONG_JUMP
  %longjmp = load ptr, ptr %place
  call void %longjmp(ptr %buffer, i32 1)
  unreachable
}

; The stack grows downwards. stack.py says which functions begin with this.
define internal void @check_stack(ptr %m) alwaysinline nounwind {
  %stack = call ptr @llvm.stacksave.p0()
  %here = ptrtoint ptr %stack to i64
  %place = getelementptr i64, ptr %m, i64 $STACK_LIMIT
  %limit = load i64, ptr %place
  %within = icmp sgt i64 %here, %limit
  br i1 %within, label %fine, label %full
fine:
  ret void
full:
  call void @abandon(ptr %m, i64 $NO_ROOM)
  unreachable
}

; Copying more words than were asked for is harmless: what follows an array's end is never read.
define internal void @copy(ptr %to, ptr %from, i64 %count) alwaysinline nounwind {
  %few = icmp sle i64 %count, 8
  br i1 %few, label %short, label %long
short:
  %items = load <8 x i64>, ptr %from, align 8
  store <8 x i64> %items, ptr %to, align 8
  ret void
long:
  call void @copy_many(ptr %to, ptr %from, i64 %count)
  ret void
}

; Most records of things are short enough that the C library would spend longer on choosing a method than on copying.
define internal void @copy_many(ptr %to, ptr %from, i64 %count) noinline nounwind {
  %few = icmp sle i64 %count, 16
  br i1 %few, label %short, label %more
short:
  %items = load <16 x i64>, ptr %from, align 8
  store <16 x i64> %items, ptr %to, align 8
  ret void
more:
  %some = icmp sle i64 %count, 32
  br i1 %some, label %middling, label %long
middling:
  %more.items = load <32 x i64>, ptr %from, align 8
  store <32 x i64> %more.items, ptr %to, align 8
  ret void
long:
  %bytes = shl i64 %count, 3
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 %bytes, i1 false)
  ret void
}

define internal i32 @compare(ptr %one, ptr %other) nounwind {
  %a = load i64, ptr %one
  %b = load i64, ptr %other
  %less = icmp slt i64 %a, %b
  %more = icmp sgt i64 %a, %b
  %sign = zext i1 %more to i32
  %order = select i1 %less, i32 -1, i32 %sign
  ret i32 %order
}

; A short stretch is sorted by counting, eight at a time, the items below each: shuffled cards defeat the branch
; predictor, and this has no branch that depends on them. Equal items land on one place, and then fill the gap after it.
define internal void @sort(ptr %items, i64 %count) noinline nounwind {
start:
  %padded = alloca [136 x i64], align 64
  %ranked = alloca [128 x i64], align 64
  %trivial = icmp slt i64 %count, 2
  br i1 %trivial, label %done, label %weigh
weigh:
  %long = icmp sgt i64 %count, 128
  br i1 %long, label %library, label %copy
library:
  call void @qsort(ptr %items, i64 %count, i64 8, ptr @compare)
  br label %done
copy:
  %c = phi i64 [0, %weigh], [%c.next, %copy]
  %c.from = getelementptr i64, ptr %items, i64 %c
  %c.item = load i64, ptr %c.from
  %c.to = getelementptr i64, ptr %padded, i64 %c
  store i64 %c.item, ptr %c.to
  %c.gap = getelementptr i64, ptr %ranked, i64 %c
  store i64 -9223372036854775808, ptr %c.gap
  %c.next = add i64 %c, 1
  %c.more = icmp slt i64 %c.next, %count
  br i1 %c.more, label %copy, label %pad
pad:
  %end = getelementptr i64, ptr %padded, i64 %count
  store <8 x i64> splat (i64 9223372036854775807), ptr %end, align 8
  br label %rank
rank:
  %r = phi i64 [0, %pad], [%r.next, %place]
  %r.from = getelementptr i64, ptr %padded, i64 %r
  %item = load i64, ptr %r.from
  %item.first = insertelement <8 x i64> poison, i64 %item, i64 0
  %item.all = shufflevector <8 x i64> %item.first, <8 x i64> poison, <8 x i32> zeroinitializer
  br label %tally
tally:
  %t = phi i64 [0, %rank], [%t.next, %tally]
  %sums = phi <8 x i64> [zeroinitializer, %rank], [%sums.next, %tally]
  %t.from = getelementptr i64, ptr %padded, i64 %t
  %others = load <8 x i64>, ptr %t.from, align 64
  %below = icmp slt <8 x i64> %others, %item.all
  %ones = zext <8 x i1> %below to <8 x i64>
  %sums.next = add <8 x i64> %sums, %ones
  %t.next = add i64 %t, 8
  %t.more = icmp slt i64 %t.next, %count
  br i1 %t.more, label %tally, label %place
place:
  %position = call i64 @llvm.vector.reduce.add.v8i64(<8 x i64> %sums.next)
  %r.to = getelementptr i64, ptr %ranked, i64 %position
  store i64 %item, ptr %r.to
  %r.next = add i64 %r, 1
  %r.more = icmp slt i64 %r.next, %count
  br i1 %r.more, label %rank, label %fill
fill:
  %f = phi i64 [0, %place], [%f.next, %fill]
  %before = phi i64 [-9223372036854775808, %place], [%filled, %fill]
  %f.from = getelementptr i64, ptr %ranked, i64 %f
  %f.item = load i64, ptr %f.from
  %filled = call i64 @llvm.smax.i64(i64 %before, i64 %f.item)
  %f.to = getelementptr i64, ptr %items, i64 %f
  store i64 %filled, ptr %f.to
  %f.next = add i64 %f, 1
  %f.more = icmp slt i64 %f.next, %count
  br i1 %f.more, label %fill, label %done
done:
  ret void
}

; The same as `mix` in core_language/operators.py.
define internal i64 @mix(i64 %a, i64 %b) alwaysinline nounwind {
  %count = add i64 %b, 1
  %step = mul i64 %count, u0x9E3779B97F4A7C15
  %z0 = add i64 %a, %step
  %s0 = lshr i64 %z0, 30
  %x0 = xor i64 %z0, %s0
  %z1 = mul i64 %x0, u0xBF58476D1CE4E5B9
  %s1 = lshr i64 %z1, 27
  %x1 = xor i64 %z1, %s1
  %z2 = mul i64 %x1, u0x94D049BB133111EB
  %s2 = lshr i64 %z2, 31
  %x2 = xor i64 %z2, %s2
  %result = lshr i64 %x2, 2
  ret i64 %result
}

; A double is precise enough that no root within the range of `Unary` is rounded up to a whole number.
define internal i64 @square_root(i64 %number) alwaysinline nounwind {
  %real = sitofp i64 %number to double
  %root = call double @llvm.sqrt.f64(double %real)
  %whole = call i64 @llvm.fptosi.sat.i64.f64(double %root)
  ret i64 %whole
}

define internal i64 @bit_length(i64 %number) alwaysinline nounwind {
  %zeros = call i64 @llvm.ctlz.i64(i64 %number, i1 false)
  %length = sub i64 64, %zeros
  ret i64 %length
}
