//! A job object: processes that are counted together and killed together. None can leave it.

use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::time::Duration;
use std::{io, ptr};

use windows_sys::Win32::Foundation::{ERROR_MORE_DATA, HANDLE};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};

use super::handle::{checked, is_error, owned};
use super::process_table::from_ticks;

/// Further processes are killed with the rest, and their time counts, but their memory does not.
const MOST_LISTED: usize = 4096;

/// Closing the job kills its processes. The system closes it if the judge dies.
pub struct JobObject(OwnedHandle);

#[repr(C)]
struct ProcessList {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_LISTED],
}

impl JobObject {
    pub fn new() -> io::Result<Self> {
        // SAFETY: the job is new, and has no name.
        let job = unsafe { owned(CreateJobObjectW(ptr::null(), ptr::null())) }?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // The second flag keeps a crash from opening a dialog.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the record is of that class, and the call is given its size.
        checked(unsafe { SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size) })?;
        Ok(Self(job))
    }

    pub fn add(&self, process: HANDLE) -> io::Result<()> {
        // SAFETY: the call itself rejects a handle that is not a process's.
        checked(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process) })
    }

    /// Starts to kill the processes. They are gone once [`Self::processes`] is empty.
    pub fn kill(&self) -> io::Result<()> {
        // SAFETY: the handle is open.
        checked(unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) })
    }

    /// The CPU time, including that of processes that have ended.
    pub fn cpu(&self) -> io::Result<Duration> {
        let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the record is of that class.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut account) }?;
        Ok(from_ticks((account.TotalUserTime + account.TotalKernelTime) as u64))
    }

    /// The ids of the living processes.
    pub fn processes(&self) -> io::Result<Vec<u32>> {
        let mut list = ProcessList { assigned: 0, listed: 0, ids: [0; MOST_LISTED] };
        // SAFETY: the record is of that class, with a longer list at its end.
        match unsafe { self.query(JobObjectBasicProcessIdList, &mut list) } {
            Err(error) if !is_error(&error, &[ERROR_MORE_DATA]) => Err(error),
            _ => Ok(list.ids.iter().take(list.listed as usize).map(|&id| id as u32).collect()),
        }
    }

    /// # Safety
    ///
    /// The record must be of the class.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, record: &mut T) -> io::Result<()> {
        let (place, size) = (ptr::from_mut(record).cast(), size_of::<T>() as u32);
        // SAFETY: the call writes at most `size` bytes.
        checked(unsafe { QueryInformationJobObject(self.0.as_raw_handle(), class, place, size, ptr::null_mut()) })
    }
}
