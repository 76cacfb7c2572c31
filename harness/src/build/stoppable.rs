//! Lets a Rust program say where it is when it is aborted: by the judge, or after a stack overflow.

/// Goes below the user's last line, so that no line moves. The handler panics, since a panic prints a short trace.
/// After a stack overflow it runs on the signal stack, which it makes large enough for that.
pub const RUST: &str = r#"

#[cfg(unix)]
#[allow(warnings)]
mod judge_stoppable {
    unsafe extern "C" {
        fn signal(number: i32, handler: extern "C" fn(i32)) -> usize;
        fn sigaltstack(new: *const [usize; 3], old: *mut [usize; 3]) -> i32;
        fn _exit(code: i32) -> !;
    }
    extern "C" fn report(_: i32) {
        let _ = ::std::panic::catch_unwind(|| { ::std::panic!("aborted"); });
        unsafe { _exit(134) }
    }
    extern "C" fn install() {
        let size = 8 << 20;
        let start = ::std::vec![0u8; size].leak().as_ptr() as usize;
        let stack = if cfg!(target_os = "linux") { [start, 0, size] } else { [start, size, 0] };
        unsafe {
            sigaltstack(&stack, ::std::ptr::null_mut());
            signal(6, report);
        }
    }
    #[used]
    #[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
    #[cfg_attr(not(target_os = "macos"), unsafe(link_section = ".init_array"))]
    static INSTALL: extern "C" fn() = install;
}
"#;
