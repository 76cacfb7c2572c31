//! The floor: spawn, read, compare and wait on two threads, with no limits, measurements or report.

use std::ffi::CString;
use std::fs::File;
use std::io::{PipeReader, Read, Write, pipe};
use std::os::fd::{AsFd, AsRawFd};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

pub const FLAG: &str = "--be-the-floor";

/// `cases COUNT PROGRAM`, or `stress COUNT GENERATOR SOLUTION...`. Exits with 1 on any difference.
pub fn main(args: &[String]) {
    let count: usize = args[1].parse().unwrap();
    let programs: Vec<_> = args[2..].iter().map(|path| CString::new(path.as_str()).unwrap()).collect();
    let (next, differed) = (AtomicUsize::new(0), AtomicBool::new(false));
    let work = || {
        let mut buffers = [vec![0; 64 << 10], vec![0; 64 << 10]];
        while let Some(index) = Some(next.fetch_add(1, Relaxed)).filter(|&index| index < count) {
            let same =
                if args[0] == "cases" { case(index, &programs[0], &mut buffers) } else { round(index, &programs) };
            differed.fetch_or(!same, Relaxed);
        }
    };
    std::thread::scope(|scope| {
        if count > 1 {
            scope.spawn(work);
        }
        work();
    });
    std::process::exit(differed.into_inner().into());
}

fn run<T>(argv: &[&CString], input: impl AsFd, read: impl FnOnce(PipeReader) -> T) -> T {
    let (output, their_output) = pipe().unwrap();
    let pointers: Vec<_> = argv.iter().map(|word| word.as_ptr().cast_mut()).chain([std::ptr::null_mut()]).collect();
    let mut child = 0;
    // SAFETY: the actions are initialised before use, and every string and descriptor outlives the calls.
    unsafe {
        let mut actions = std::mem::zeroed();
        libc::posix_spawn_file_actions_init(&mut actions);
        libc::posix_spawn_file_actions_adddup2(&mut actions, input.as_fd().as_raw_fd(), 0);
        libc::posix_spawn_file_actions_adddup2(&mut actions, their_output.as_raw_fd(), 1);
        assert_eq!(
            libc::posix_spawn(
                &mut child,
                pointers[0],
                &actions,
                std::ptr::null(),
                pointers.as_ptr(),
                [std::ptr::null_mut()].as_ptr()
            ),
            0
        );
        libc::posix_spawn_file_actions_destroy(&mut actions);
    }
    drop(their_output);
    let result = read(output);
    // SAFETY: the status is not asked for.
    unsafe { libc::waitpid(child, std::ptr::null_mut(), 0) };
    result
}

fn case(index: usize, program: &CString, [actual, expected]: &mut [Vec<u8>; 2]) -> bool {
    let [input, mut answer] = ["in", "out"].map(|ending| File::open(format!("cases/p/{index}.{ending}")).unwrap());
    run(&[program], input, |mut output| {
        let mut same = true;
        loop {
            match output.read(actual).unwrap() {
                0 => return same && answer.read(expected).unwrap() == 0,
                length => {
                    same &= answer.read_exact(&mut expected[..length]).is_ok() && expected[..length] == actual[..length]
                }
            }
        }
    })
}

fn round(seed: usize, programs: &[CString]) -> bool {
    let output_of = |argv: &[&CString], input: &[u8]| {
        let (reader, mut writer) = pipe().unwrap();
        writer.write_all(input).unwrap();
        drop(writer);
        run(argv, reader, |output| std::io::read_to_string(output).unwrap())
    };
    let seed = CString::new(seed.to_string()).unwrap();
    let input = output_of(&[&programs[0], &seed, &seed], b"");
    let outputs: Vec<_> = programs[1..].iter().map(|solution| output_of(&[solution], input.as_bytes())).collect();
    outputs.windows(2).all(|pair| pair[0] == pair[1])
}
